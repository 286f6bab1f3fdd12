"""Really full and really read-only disks. These tests skip where a tmpfs may not be mounted."""

import shutil
import subprocess

import pytest

import cleanclust
from tests import small_lab
from tests.servers import run_cli

MB = 1 << 20


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def leave_free(disk, size):
    # A job's upload is removed just after its client hears that it has ended.
    small_lab.until(lambda: not list(disk.glob("*.scratch/uploads/*")), 30)
    (disk / "filler").unlink(missing_ok=True)
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - size))


def test_a_full_disk_always_has_a_way_out(disk, tmp_path):
    kept = small_lab.expression(1, 1000, 1000)
    with cleanclust.connect(disk / "lab.duckdb") as lab:
        lab.import_dataset("large", small_lab.expression(0, 3000, 1000), species="human")
        lab.import_dataset("kept", kept, species="human")
        leave_free(disk, 0)
        with pytest.raises(cleanclust.LimitExceeded, match="disk is full"):
            lab.import_dataset("more", kept, species="human")
        with pytest.raises(cleanclust.LimitExceeded, match="backup"):
            lab.compact()
        backup = lab.backup(tmp_path / "backup")

        leave_free(disk, 14 * MB)
        lab.delete("large", confirm=True)
        leave_free(disk, 8 * MB + MB // 2)  # Enough to begin a copy, and not to end it.
        with pytest.raises(cleanclust.LimitExceeded, match="backup"):
            lab.compact()
        assert lab.backup(tmp_path / "smaller").stat().st_size < 12 * MB
        leave_free(disk, 12 * MB)
        assert lab.compact() > 20 * MB
        assert lab.check() == []
        assert (lab.dataset("kept").expression.to_numpy() == kept.to_numpy()).all()
    assert "Restored 2 " in run_cli("restore", backup, "--store", tmp_path / "restored").stderr


def test_a_read_only_store_is_refused_with_the_remedy(disk, tmp_path):
    with cleanclust.connect(disk / "lab.duckdb"):
        pass
    # The disk is busy until the server has quite gone.
    small_lab.until(lambda: subprocess.run(["mount", "-o", "remount,ro", disk]).returncode == 0, 30)
    with pytest.raises(cleanclust.NotApplicable, match=r"read-only.*copy lab.duckdb"):
        cleanclust.connect(disk / "lab.duckdb")
    assert (
        "copy lab.duckdb" in run_cli("serve", "--store", disk / "lab.duckdb", "--port", 0, check=False).stderr
    )
    with cleanclust.connect(shutil.copy(disk / "lab.duckdb", tmp_path)) as lab:
        assert lab.check() == []
