"""Carries out a stage of the Dockerfile in a bare Debian. What it does not know, it refuses."""

import json
import shutil

from debian import Debian
from deployed import assignments, read_dockerfile
from harness import ROOT

IGNORED = (ROOT / ".dockerignore").read_text().split()


class Image:
    def __init__(self, folder, stage, stages=(), **build_args):
        """`stages` holds the Images that this one mounts."""
        self.stages, self.build_args = dict(stages), build_args
        self.folder, self.cwd, self.user = folder, "/", "0:0"
        self.env, self.args, self.settings = {}, {}, {}
        for word, rest in read_dockerfile()[stage]:
            if word in ("EXPOSE", "HEALTHCHECK", "ENTRYPOINT", "CMD"):
                self.settings[word] = rest
            else:
                getattr(self, f"do_{word.lower()}")(rest)

    def do_from(self, image):
        assert image == "debian:bookworm-slim"
        self.debian = Debian(self.folder)

    def do_workdir(self, path):
        self.cwd = path
        self.debian.path(path).mkdir(parents=True, exist_ok=True)

    def do_env(self, text):
        self.env |= assignments(text)

    def do_arg(self, text):
        name, has_default, default = text.partition("=")
        if has_default or name in self.build_args:
            self.args[name] = self.build_args.get(name, default)

    def do_user(self, user):
        self.user = user

    def do_copy(self, text):
        source, target = text.split()
        target = self.debian.path(f"{self.cwd}/{target}")
        target.mkdir(exist_ok=True)
        if source == ".":
            ignore = lambda folder, _: IGNORED if folder == str(ROOT) else []  # noqa: E731
            shutil.copytree(ROOT, target, symlinks=True, ignore=ignore, dirs_exist_ok=True)
        else:
            shutil.copy(ROOT / source, target)

    def do_run(self, script):
        mounts = {}
        while script.startswith("--mount="):
            option, script = script.removeprefix("--mount=").split(maxsplit=1)
            mount = assignments(option.replace(",", " "))
            assert set(mount) == {"from", "source", "target"}
            mounts[mount["target"]] = self.stages[mount["from"]].debian.path(mount["source"])
        env = self.args | self.env
        self.debian.shell(script, env=env, cwd=self.cwd, user=self.user, mounts=mounts)

    def command(self, words, env=(), mounts=()):
        """As `docker run --read-only` or `docker exec` would run `words`."""
        env = self.env | dict(env)
        return self.debian.command(words, env, self.cwd, self.user, mounts, read_only=True)

    def entrypoint(self, *arguments, **options):
        entrypoint, usual = (json.loads(self.settings[word]) for word in ("ENTRYPOINT", "CMD"))
        return self.command([*entrypoint, *(arguments or usual)], **options)

    def health_check(self):
        return self.command(json.loads(self.settings["HEALTHCHECK"].split(" CMD ")[1]))
