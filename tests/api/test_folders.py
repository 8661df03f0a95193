"""scripts/check-folders, on small invented trees."""

import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/check-folders"
SOUND = {
    "core/base/text.h": "int ergo_text_size(void);\nstatic inline int ergo_text_none(void)\n",
    "core/base/text.c": '#include "core/base/text.h"\nint ergo_text_size(void)\n{\n}\n',
    "core/plan/run.c": '#include <string.h>\n#include "core/base/text.h"\n',
    "core/nn/encoder.c": '#include "kernels/ops.h"\n',
    "core/bind/bind.c": '#include "core/ask/ask.h"\n#include "core/import/table.h"\n',
    "server/main.c": '#include "server/log.h"\n#include "core/remote/catalogue.h"\n',
}


def check(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    done = subprocess.run([SCRIPT, root], capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


def test_a_folder_may_use_what_its_own_folders_use(tmp_path):
    assert check(tmp_path, SOUND) == (0, "")


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("core/base/a.c", '\n#include "core/store/store.h"', "a.c:2: core/base may not use"),
        ("core/nn/a.h", "#include <core/store/store.h>", "core/nn may not use core/store/store.h"),
        ("core/english/b/a.def", '#include "../../ask/ask.h"', "core/english may not use"),
        ("core/ask/a.c", '#include "server/log.h"', "core/ask may not use server/log.h"),
        ("server/api/a.c", '#include "core/bind/bind.h"', "server may not use core/bind/bind.h"),
        ("core/new/a.c", "", "core/new is not in the table"),
        ("core/base/a.h", "char *ergo_lost(void);", "ergo_lost is not defined in core/base/a.c"),
        ("core/base/a.h", "int ergo_text_size(void);", "is not defined in core/base/a.c"),
    ],
)
def test_a_fault_is_named(tmp_path, name, text, fault):
    status, output = check(tmp_path, SOUND | {name: text + "\n"})
    assert status == 1
    assert fault in output
    assert output.count("\n") == 1
