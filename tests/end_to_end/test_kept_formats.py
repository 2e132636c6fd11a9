"""Every version opens the data folders of all versions before it."""
import tarfile
from pathlib import Path

import pytest

import networks
from make_format_fixture import QUERIES
from programs import until


@pytest.mark.parametrize("version", [1])
def test_a_kept_data_folder_opens(offline, version):
    lab = offline
    with tarfile.open(Path(__file__).parent / f"fixtures/format-{version}.tar.xz") as archive:
        archive.extractall(lab.folder)
    lab.run("silenced", "verify", "--data", lab.data)
    lab.start(log_level="debug")
    for name, (command, is_network) in QUERIES.items():
        said, kept = lab.silence(*command).stdout, (lab.folder / f"{name}.tsv").read_text()
        if is_network:
            networks.assert_same(networks.parse(said), networks.parse(kept))
        else:
            assert said == kept
    until(lambda: "loaded the checkpoint" in lab.log.read_text())
    assert lab.jobs()[0]["state"] == "done"
    lab.send(networks.generate(1, 300, prefix="new"))
    assert lab.status()["experiments"] == 126
