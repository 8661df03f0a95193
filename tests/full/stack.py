"""The Compose file's services as plain processes, with the shipped configuration files unchanged.

Use it within private_network(). Each replica has a loopback address, as a container has its own.
"""

import contextlib
import json
import re
import socket
import socketserver
import struct
import subprocess
import threading
import urllib.parse
import urllib.request

import pytest
import yaml
from deployed import DOCKER, tool
from harness import Connection, Server, wait_for

DOCKER_DNS = "127.0.0.11"
NGINX_PORT = 8000
MAX_QUEUE = 8


class Names(socketserver.BaseRequestHandler):
    """Docker's name server, as far as the name "ergo" goes."""

    def handle(self):
        query, channel = self.request
        question = query[12 : query.index(0, 12) + 5]
        addresses = []
        if question == b"\4ergo\0\0\1\0\1":
            addresses = list(self.server.addresses)
            self.server.answers += 1
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(addresses), 0, 0)
        record = struct.pack("!3HIH", 0xC00C, 1, 1, 600, 4)
        records = b"".join(record + socket.inet_aton(address) for address in addresses)
        channel.sendto(header + question + records, self.client_address)


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Stack(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.addresses = []
        self.replicas = {}

    def start(self):
        self.names = names = self.enter_context(socketserver.UDPServer((DOCKER_DNS, 53), Names))
        names.addresses, names.answers = self.addresses, 0
        threading.Thread(target=names.serve_forever, args=(0.05,), daemon=True).start()
        self.callback(names.shutdown)
        self.start_nginx()

    def spawn(self, name, *command):
        with (self.folder / f"{name}.log").open("ab") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log)
        self.callback(process.wait)
        self.callback(process.terminate)
        return process

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def wait_for_port(self, name, process, port):
        wait_for(lambda: listens(port) or process.poll() is not None)
        assert process.poll() is None, self.log(name)

    def start_nginx(self):
        version = subprocess.run([tool("nginx"), "-v"], capture_output=True, text=True).stderr
        if tuple(map(int, re.findall(r"\d+", version)[:3])) < (1, 27, 3):
            pytest.skip(f"{version.strip()} is too old; `make deploy-tools` needs micromamba")
        service = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]["nginx"]
        outside = {"nginx": tool("nginx"), "/tmp": self.folder}
        outside["/etc/nginx/nginx.conf"] = DOCKER / "nginx.conf"
        command = [outside.get(word, word) for word in service["entrypoint"]]
        process = self.spawn("nginx", *command, "-g", "user root;")  # Who owns the folder.
        self.wait_for_port("nginx", process, NGINX_PORT)

    def start_prometheus(self):
        settings = self.folder / "resolv.conf"
        settings.write_text(f"nameserver {DOCKER_DNS}\n")
        process = self.spawn(
            "prometheus",
            *["unshare", "--mount", "sh", "-c", 'mount --bind "$0" /etc/resolv.conf && exec "$@"'],
            settings,
            tool("prometheus"),
            f"--config.file={DOCKER}/prometheus/prometheus.yml",
            f"--storage.tsdb.path={self.folder}/prometheus",
        )
        self.wait_for_port("prometheus", process, 9090)
        wait_for(lambda: "Server is ready" in self.log("prometheus"))

    def prometheus(self, route, **parameters):
        url = f"http://127.0.0.1:9090/api/v1/{route}?{urllib.parse.urlencode(parameters)}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
            return json.load(reply)["data"]

    def start_replica(self, address):
        """It has its name before it is ready, as a container does."""
        if address not in self.addresses:
            self.addresses.append(address)
        flags = ["--host", address, "--threads", 1, "--max-queue", MAX_QUEUE]
        self.replicas[address] = self.enter_context(Server(*flags, port=8080))
        return self.replicas[address]

    def drop_address(self, address):
        """Return once nginx has been told. Prometheus gets at most one of two answers in a row."""
        self.addresses.remove(address)
        wanted = self.names.answers + 2
        wait_for(lambda: self.names.answers >= wanted)

    def connect(self):
        return Connection(NGINX_PORT)

    def wait_until_routed(self):
        """Until an idle nginx sends to each replica that has the name."""

        def tried():
            start = len(self.log("nginx"))
            with self.connect() as client:
                for _ in range(8):
                    client.http.request("GET", "/health/ready")
                    client.http.getresponse().read()
            return set(re.findall(r"(127[.\d]+):8080", self.log("nginx")[start:]))

        wait_for(lambda: tried() == set(self.addresses))
