"""The files under docker/, read by their own programs. No engine or cluster is asked."""

import json

import pytest
import yaml
from deployed import DOCKER, assignments, read_dockerfile, tool
from harness import ROOT, TINY_MODELS, run, run_ergo, wait_for
from kubernetes_validate import validate

STAGES = read_dockerfile()


def compose(*flags, env=None, file="compose.yaml"):
    command = [tool("docker-compose"), "-f", DOCKER / file, *flags, "config"]
    return json.loads(run(*command, "--format", "json", env=env or {}))["services"]


def kustomize(name):
    text = run(tool("kubectl"), "kustomize", DOCKER / "kubernetes" / name)
    return {document["kind"]: document for document in yaml.safe_load_all(text)}


def pod_of(objects):
    pod = objects["Deployment"]["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    return pod, container


def test_both_images_run_alike():
    """`make test-image` runs the cpu one, so whatever the cuda one shares with it is tested too."""

    def shared(name):
        steps = [step for step in STAGES[name] if step[0] not in ("FROM", "ENV")]
        return [(word, rest.replace(f"{name}-build", "build")) for word, rest in steps]

    assert shared("cuda") == shared("cpu")
    cpu, cuda = (assignments(dict(STAGES[name])["ENV"]) for name in ("cpu", "cuda"))
    assert cuda == cpu | {"ERGO_DEVICE": "cuda", "CUDA_CACHE_PATH": "/tmp/nv"}


def test_the_cuda_images_settings_refuse_to_run_without_a_gpu():
    env = assignments(dict(STAGES["cuda"])["ENV"]) | {"CUDA_VISIBLE_DEVICES": ""}
    result = run_ergo("serve", "--host", "127.0.0.1", "--port", 0, *TINY_MODELS, env=env)
    assert result.returncode == 1
    assert "cuda" in result.stderr.lower()


def test_compose():
    services = compose()
    assert set(services) == {"ergo", "nginx", "prometheus"}
    assert services["ergo"]["deploy"]["replicas"] == 2
    for service in services.values():
        assert service["read_only"]
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", []))
        mounts = [volume for volume in service["volumes"] if volume["type"] == "bind"]
        assert all(volume["read_only"] and (ROOT / volume["source"]).exists() for volume in mounts)
    assert services["ergo"]["build"]["target"] == "cpu"
    (port,) = services["nginx"]["ports"]
    assert f"listen {port['target']};" in (DOCKER / "nginx.conf").read_text()


def test_compose_passes_a_key_on_and_keeps_the_metrics(start_server):
    assert not compose()["ergo"]["environment"]["ERGO_PUBLIC"]
    env = compose(env={"ERGO_API_KEY": "sesame"})["ergo"]["environment"]
    server = start_server(*TINY_MODELS, env={name: value for name, value in env.items() if value})
    assert (server.get("/v1/info").status, server.get("/metrics").status) == (401, 200)


def test_the_postgres_example_gives_ergo_a_role_that_only_reads(cluster, monkeypatch):
    """Its script runs here, in the tests' own cluster."""
    secrets = {"OWNER_PASSWORD": "a", "READER_PASSWORD": "it's", "ERGO_API_KEY": "c"}
    services = compose(env=secrets, file="postgres/compose.yaml")
    mounts = {each["target"]: each["source"] for each in services["postgres"]["volumes"]}
    database, ergo = (services[name]["environment"] for name in ("postgres", "ergo"))
    monkeypatch.setenv("READER_PASSWORD", database["READER_PASSWORD"])
    monkeypatch.setenv("SHOP_FILES", mounts[database["SHOP_FILES"]])
    script = (ROOT / mounts["/docker-entrypoint-initdb.d/shop.sql"]).read_text()
    cluster.create("composed", script)
    uri = ergo["ERGO_GRAPH"].replace("postgres/shop", f"127.0.0.1:{cluster.port}/composed")
    info = run_ergo("graph", "info", uri.partition("=")[2], env={"PGPASSWORD": ergo["PGPASSWORD"]})
    assert "customer_id links to customers.customer_id" in info.stdout, info.stderr


def test_the_gpu_profile_joins_the_same_pool():
    service = compose("--profile", "gpu")["ergo-gpu"]
    assert service["build"]["target"] == "cuda"
    assert service["networks"]["default"]["aliases"] == ["ergo"]
    assert service["deploy"]["resources"]["reservations"]["devices"][0]["capabilities"] == ["gpu"]


def test_the_alerts_fire_when_they_should():
    run(tool("promtool"), "check", "config", DOCKER / "prometheus/prometheus.yml")
    run(tool("promtool"), "test", "rules", ROOT / "tests/full/alerts.yml")


@pytest.mark.parametrize("name", ["base", "gpu", "example"])
def test_manifests(name, start_server):
    objects = kustomize(name)
    for document in objects.values():
        validate(document, "1.30", strict=True)
    deployment = objects["Deployment"]
    pod, container = pod_of(objects)
    labels = deployment["spec"]["template"]["metadata"]["labels"]
    assert objects["Service"]["spec"]["selector"] == labels
    assert objects["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"] == labels
    scaled = objects["HorizontalPodAutoscaler"]["spec"]["scaleTargetRef"]
    assert scaled["name"] == deployment["metadata"]["name"]
    assert pod["enableServiceLinks"] is False

    image = dict(STAGES["cpu"])
    assert image["USER"] == "{runAsUser}:{runAsGroup}".format(**pod["securityContext"])
    assert container["ports"] == [{"name": "http", "containerPort": int(image["EXPOSE"])}]
    env = {item["name"]: item["value"] for item in container["env"]}
    stopping = int(env["ERGO_SHUTDOWN_DELAY"]) + int(env["ERGO_DRAIN_TIMEOUT"])
    assert stopping < pod["terminationGracePeriodSeconds"]

    flags = run_ergo("serve", "--help").stdout
    assert all(name.replace("ERGO", "-").replace("_", "-").lower() in flags for name in env)
    server = start_server(*TINY_MODELS, env=env | {"ERGO_API_KEY": "sesame"})
    assert server.get("/metrics").status == 200
    for probe in "startupProbe", "livenessProbe", "readinessProbe":
        assert server.get(container[probe]["httpGet"]["path"]).status == 200
    server.signal()  # The fixture's own signal then cuts the shutdown delay short.
    wait_for(lambda: server.get(container["readinessProbe"]["httpGet"]["path"]).status == 503)
    assert server.get(container["livenessProbe"]["httpGet"]["path"]).status == 200


def test_the_gpu_overlay():
    _, container = pod_of(kustomize("gpu"))
    assert container["image"] == "ergo:cuda"
    assert container["resources"]["limits"]["nvidia.com/gpu"] == 1


def test_graphs_come_from_the_volume():
    objects = kustomize("example")
    pod, container = pod_of(objects)
    assert (
        container["envFrom"][0]["configMapRef"]["name"] == objects["ConfigMap"]["metadata"]["name"]
    )
    assert container["envFrom"][1]["secretRef"]["name"] == "ergo-key"
    (mount,), (volume,) = container["volumeMounts"], pod["volumes"]
    assert (mount["name"], mount["readOnly"]) == (volume["name"], True)
    for source in objects["ConfigMap"]["data"]["ERGO_GRAPH"].split(";"):
        assert source.split("=")[1].startswith(mount["mountPath"] + "/")
