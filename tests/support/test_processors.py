import os

import pytest

from tabiya.support import processors

V1 = "5:memory:/other\n4:cpu,cpuacct:/docker/abc\n3:cpuset:/\n0::/\n"


def v1(folder, quota):
    return {f"{folder}/cpu.cfs_quota_us": f"{quota}\n", f"{folder}/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("memberships", "files", "count"),
    [
        (None, {}, 64),
        ("0::/\n", {"cpu.max": "200000 100000\n"}, 2),
        ("0::/\n", {"cpu.max": "max 100000\n"}, 64),
        ("0::/\n", {"cpu.max": "10000 100000\n"}, 1),
        ("0::/\n", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/\n", {"cpu.max": "9000000 100000\n"}, 64),
        ("0::/pods/a:b\n", {"pods/cpu.max": "200000 100000\n", "pods/a:b/cpu.max": "max 100000\n"}, 2),
        ("0::/pods/a\n", {"pods/cpu.max": "800000 100000\n", "pods/a/cpu.max": "150000 50000\n"}, 3),
        ("0::/pods/a\n", {"pods/b/cpu.max": "200000 100000\n"}, 64),
        (V1, v1("cpu", 200000), 2),
        (V1, v1("cpu", -1), 64),
        (V1, v1("cpu", -1) | v1("cpu/docker/abc", 400000) | v1("cpu/other", 100000), 4),
    ],
)
@pytest.mark.skipif(os.name == "nt", reason="Windows has no control groups, nor colons in names")
def test_a_containers_quota_limits_the_processors(tmp_path, monkeypatch, memberships, files, count):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(processors, "_MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(processors, "_CONTROL_GROUPS", tmp_path)
    for name, text in (files | ({"cgroup": memberships} if memberships else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert processors.processor_count() == count
