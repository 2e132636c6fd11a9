"""The main job from each kind of installation, outside the checkout."""
import re
import subprocess
import sys

import networks
import pytest

from programs import BIN, PLAIN, ROOT, until
from remote import Remote

BUILD = ROOT / "build"
PACKAGING = ROOT / "scripts/packaging"
PYTHON_JOB = """
import sys, pandas, silenced
assert silenced.__file__.startswith(sys.argv[1])
with silenced.Client() as client:
    client.create("p", transform="none", quarantine=False)
    table = pandas.read_csv(sys.argv[2], sep="\\t", index_col=0)
    client.send("p", table, genes_in="columns", wait=True)
    client.edges("p").to_csv(sys.stdout, sep="\\t", index=False)
"""

pytestmark = pytest.mark.skipif(BIN != BUILD / "bin", reason="packages are made from build/")


def run(*command, **options):
    done = subprocess.run(command, text=True, capture_output=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """The .deb and the wheel."""
    return run(PACKAGING / "assemble", BUILD, tmp_path_factory.mktemp("packages")).splitlines()


def start(lab, programs, *arguments):
    with lab.log.open("a") as log:
        daemon = lab.spawn(programs / "silenced", *arguments, stderr=log)
    until(lambda: daemon.poll() is not None or lab.socket.exists())
    assert daemon.poll() is None


def check_main_job(lab, programs):
    frame = networks.generate(40, 12)
    lab.run(programs / "silence", "create", "p", *PLAIN)
    lab.run(programs / "silence", "send", "p", lab.table(frame), "--wait")
    edges = lab.run(programs / "silence", "edges", "p").stdout
    networks.assert_same(networks.parse(edges), lab.infer(lab.table(frame), *PLAIN))


def check_python_job(lab, requirement):
    site = lab.folder / "site"
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation",
        "--no-cache-dir", "--target", site, requirement, cwd=lab.folder)
    table = lab.table(networks.generate(40, 12))
    lab.environment["PYTHONPATH"] = str(site)
    edges = lab.run(sys.executable, "-c", PYTHON_JOB, site, table).stdout
    networks.assert_same(networks.parse(edges), lab.infer(table, *PLAIN))
    return site


def test_cmake_install(offline):
    prefix, source, build = (offline.folder / name for name in ("prefix", "example", "build"))
    run("cmake", "--install", BUILD, "--prefix", offline.folder / "moved")
    (offline.folder / "moved").rename(prefix)
    for file in prefix.rglob("*.cmake"):
        assert str(ROOT) not in file.read_text()
    for header in (prefix / "include/silenced").glob("*.h"):
        for included in re.findall(r'#include "(.*)"', header.read_text()):
            assert (prefix / "include" / included).exists(), header

    run("cp", "-r", ROOT / "clients/cpp/example", source)
    run("cmake", "-S", source, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    start(offline, prefix / "bin", "--data", offline.data)
    edges = networks.parse(offline.run(build / "example").stdout)
    pairs = ["".join(sorted(pair)) for pair in zip(edges["regulator"], edges["target"])]
    assert sorted(pairs[:4]) == ["AB", "AB", "BC", "BC"]
    check_main_job(offline, prefix / "bin")


def test_debian_package(offline, packages):
    root = offline.folder / "root"
    run("dpkg-deb", "--raw-extract", packages[0], root)
    depends = run("dpkg-deb", "--field", packages[0], "Depends")
    assert "librocksdb" in depends and "libzmq" in depends and "-dev" not in depends
    unit = (root / "lib/systemd/system/silenced.service").read_text()
    program, _, settings = re.search(r"^ExecStart=(.*)", unit, re.M)[1].split()
    assert (root / "DEBIAN/conffiles").read_text().split() == [settings]
    assert ", stripped" in run("file", root / program[1:])
    assert (root / "usr/share/bash-completion/completions/silence").read_text() == (
        offline.silence("completion", "bash").stdout)

    start(offline, root / "usr/bin", "--config", root / settings[1:], "--data", offline.data,
          "--listen", offline.endpoint)
    check_main_job(offline, root / "usr/bin")
    assert "tcp://" not in offline.log.read_text()


def test_wheel(lab, packages):
    site = check_python_job(lab, packages[1])
    version = lab.silence("--version").stdout.split()[1]
    assert list((site / f"silenced-{version}.dist-info").rglob("LICENSE"))


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_pip_install_by_git_url(lab):
    check_python_job(lab, f"git+{ROOT.as_uri()}#subdirectory=clients/python")


def test_example_configuration_has_every_key(offline):
    example = (PACKAGING / "silenced.toml").read_text()
    settings = dict(re.findall(r"^#?(\w+) = (.*)", example, re.M))
    assert set(settings) == set(
        re.findall(r'key == "(\w+)"', (ROOT / "daemon/config.cc").read_text()))

    remote = Remote(offline)
    key = remote.key("ann", "admin")
    (offline.folder / "clients").rename(offline.folder / "clients.txt")
    text = "".join(f"{name} = {value}\n" for name, value in settings.items())
    text = re.sub("/(run|etc)/silenced", str(offline.folder), text)
    text = text.replace("/var/lib/silenced", str(offline.data))
    text = text.replace("tcp://127.0.0.1:7465", remote.endpoint)
    start(offline, BIN, "--config", offline.write(text))
    check_main_job(offline, BIN)
    assert offline.silence("edges", "p", *key).stdout == offline.silence("edges", "p").stdout
