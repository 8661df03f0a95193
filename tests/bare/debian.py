"""A bare Debian in a folder, made as the image debian:bookworm-slim is. All of it needs root.

Commands run in mount and process namespaces of their own, so no mount or process outlives them.
"""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import run

SUITE = "bookworm"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ergo" / SUITE
LEFT_OUT = ["usr/share/doc", "usr/share/info", "usr/share/locale", "usr/share/man"]
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

# How this machine reaches Debian, PyPI and the hub.
APT_SETTINGS = ["Check-Valid-Until", "Check-Date", "http::Proxy", "https::Proxy"]
NETWORK_ENV = {
    name: value
    for name, value in os.environ.items()
    if name.upper().endswith(("_PROXY", "_TIMEOUT")) or name in ("HF_ENDPOINT", "PIP_INDEX_URL")
}


def mirror():
    fields = ["Origin: Debian", "Label: Debian", "Created-By: Packages"]
    found = run("apt-get", "indextargets", "--format", "$(REPO_URI)", *fields).split()
    assert found, "apt knows no Debian mirror; run `apt-get update` on a Debian machine"
    return found[0]


def bootstrap(root):
    run(
        "unshare",
        "--mount",
        "debootstrap",
        "--variant=minbase",
        SUITE,
        root,
        mirror(),
        timeout=3600,
    )
    for folder in [*LEFT_OUT, "var/cache/apt", "var/lib/apt/lists"]:
        run("find", root / folder, "-type", "f", "-not", "-name", "copyright", "-delete")
    rules = [f"path-exclude /{folder}/*" for folder in LEFT_OUT]
    rules += ["path-include /usr/share/doc/*/copyright", "force-unsafe-io", ""]
    (root / "etc/dpkg/dpkg.cfg.d/slim").write_text("\n".join(rules))
    no_caches = 'Dir::Cache::pkgcache "";\nDir::Cache::srcpkgcache "";\n'
    (root / "etc/apt/apt.conf.d/slim").write_text(no_caches + 'Acquire::Languages "none";\n')


def base():
    """The folder, made once. Delete it to make it afresh."""
    if not CACHE.exists():
        draft = CACHE.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        bootstrap(draft)
        draft.rename(CACHE)
    return CACHE


def file_sizes(root):
    """The size and age of each file. One with several names counts once."""
    stats = {path.relative_to(root): path.lstat() for path in root.rglob("*") if not path.is_dir()}
    return {path: (stat.st_size / stat.st_nlink, stat.st_mtime) for path, stat in stats.items()}


class Debian:
    """A fresh copy of the base."""

    def __init__(self, root):
        self.root = root
        run("cp", "--archive", "--reflink=auto", base(), root)
        shutil.copyfile("/etc/resolv.conf", root / "etc/resolv.conf")
        (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
        settings = run("apt-config", "dump", *(f"Acquire::{name}" for name in APT_SETTINGS))
        (root / "etc/apt/apt.conf.d/host").write_text(settings)
        if (certificates := Path("/usr/local/share/ca-certificates")).is_dir():
            shutil.copytree(certificates, self.path(certificates), dirs_exist_ok=True)

    def path(self, inside):
        return self.root / str(inside).lstrip("/")

    def command(self, words, env=(), cwd="/", user="0:0", mounts=(), read_only=False):
        """The command line that runs `words` as process 1. `mounts` maps inner paths to ours."""
        steps = [["mount", "--bind", "-o", "ro", self.root, self.root]] if read_only else []
        steps += [["mount", "-t", "proc", "proc", self.path("proc")]]
        steps += [["mount", "-t", "devpts", "-o", "newinstance", "devpts", self.path("dev/pts")]]
        steps += [
            ["mount", "--bind", "-o", "ro", source, self.path(target)]
            for target, source in dict(mounts).items()
        ]
        env = {"PATH": PATH, "HOME": "/root"} | NETWORK_ENV | dict(env)
        enter = ["exec", "chroot", f"--userspec={user}", "--groups=", self.root, "env", "-i"]
        steps += [[*enter, "-C", cwd, *(f"{name}={value}" for name, value in env.items()), *words]]
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        return ["unshare", "--mount", "--pid", "--kill-child", "sh", "-c", script]

    def shell(self, script, **options):
        print(f"\n+ {script}", flush=True)
        command = self.command(["sh", "-c", script], **options)
        subprocess.run(command, stdin=subprocess.DEVNULL, check=True, timeout=3600)

    def megabytes(self):
        """As an engine counts an image: the base, and each file that was added or rewritten."""
        before, now = file_sizes(base()), file_sizes(self.root)
        changed = (stat for path, stat in now.items() if before.get(path) != stat)
        return sum(size for size, _ in [*before.values(), *changed]) / 1e6


def only_child(pid):
    """Of a process from Debian.command(), that is the command itself."""
    return int(Path(f"/proc/{pid}/task/{pid}/children").read_text())
