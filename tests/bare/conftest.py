import os
import shutil

import pytest


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    """A folder that is not kept, as it grows to gigabytes."""
    if os.getuid():
        pytest.fail("debootstrap and chroot need root", pytrace=False)
    folder = tmp_path_factory.mktemp("bare")
    yield folder
    shutil.rmtree(folder)
