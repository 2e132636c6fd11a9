"""Who gets in, what they can do, /metrics, and pages that stall."""
import http.client
import socket
from pathlib import Path

import pytest
import websocket

import networks
from programs import PATIENCE, PLAIN, until


def fetch(dashboard, path, body=None, token=True, **headers):
    if token:
        headers["Authorization"] = f"Bearer {dashboard.token}"
    connection = http.client.HTTPConnection(dashboard.host, timeout=PATIENCE)
    connection.request("GET" if body is None else "POST", path, body, headers)
    response = connection.getresponse()
    response.body = response.read()
    connection.close()
    return response


def metrics(dashboard):
    lines = fetch(dashboard, "/metrics").body.decode().splitlines()
    return {name: float(value) for name, value in (
        line.removeprefix("silenced_").split() for line in lines if not line.startswith("#"))}


def test_listens_on_loopback_alone(offline, dashboard):
    listening = [line.split()[1] for line in Path("/proc/net/tcp").read_text().splitlines()
                 if f":{dashboard.port:04X} 00000000:0000 0A" in line]
    assert listening == [f"0100007F:{dashboard.port:04X}"]
    assert "--port 0" in offline.refusal("dashboard", "--port", dashboard.port)
    assert "32 or more" in offline.refusal("dashboard", "--token-file", offline.write("abc\n"))


def test_refuses_strangers(lab, dashboard):
    wrong = "0" * len(dashboard.token)
    for path in ("/", "/main.js", "/metrics", "/download", "/events", "/query", "/absent"):
        for query in ("", "?token=", f"?token={wrong}", f"?token={dashboard.token[:-1]}"):
            assert fetch(dashboard, path + query, token=False).status == 401
        for host in ("example.org", f"127.0.0.1.example.org:{dashboard.port}", ""):
            assert fetch(dashboard, path, Host=host).status == 403
        assert fetch(dashboard, path, Origin="http://127.0.0.1:1").status == 403
    for status, options in (401, dict(token=wrong)), (403, dict(origin="http://example.org")):
        with pytest.raises(websocket.WebSocketBadStatusException, match=str(status)):
            dashboard.events("p", **options)
    assert fetch(dashboard, "/", Host="localhost:9000").status == 200  # through a tunnel


def test_the_cookie_opens_the_page_but_no_network(lab, dashboard):
    first = fetch(dashboard, f"/?token={dashboard.token}", token=False)
    cookie, *attributes = first.headers["Set-Cookie"].split("; ")
    assert dashboard.token not in cookie and {"HttpOnly", "SameSite=Strict"} <= set(attributes)
    assert "default-src 'none'" in first.headers["Content-Security-Policy"]
    for path, status in ("/", 200), ("/metrics", 200), ("/download", 401), ("/events", 401):
        assert fetch(dashboard, path, token=False, Cookie=f"a=b; {cookie}").status == status
    assert fetch(dashboard, "/query", b"", token=False, Cookie=cookie).status == 401


def test_is_read_only(lab, dashboard, schema):
    lab.create(*PLAIN)
    allowed = set()
    for field in schema.Request.DESCRIPTOR.oneofs_by_name["body"].fields:
        request = schema.Request(project="p", **{field.name: {}})
        if fetch(dashboard, "/query", request.SerializeToString()).status != 403:
            allowed.add(field.name)
    assert allowed == {
        "snapshot", "genes", "edges", "explain", "history", "diff", "pins", "experiments"}
    assert fetch(dashboard, "/query", b"\xff").status == 400
    assert fetch(dashboard, "/", b"").status == 405


def test_metrics(lab, dashboard):
    frame = networks.generate(31, 20)
    lab.create(*PLAIN)
    lab.send(frame[:30])
    lab.send(frame[30:])
    pages = [dashboard.events("p") for _ in range(3)]
    until(lambda: metrics(dashboard)['subscribers{project="p"}'] == 1)
    found = metrics(dashboard)
    assert (found["up"], found["dashboard_pages"]) == (1, len(pages))
    assert found['ingested_experiments_total{project="p"}'] == 31
    assert found['lag_changes{project="p"}'] == 0
    assert found['refreshes_total{project="p",route="cold"}'] >= 1
    assert found['refresh_seconds_total{project="p",route="cold"}'] > 0
    assert found["resident_bytes"] > 1e6
    lab.stop()
    assert metrics(dashboard) == {"up": 0, "dashboard_pages": len(pages)}


def test_a_stalled_page_is_dropped_and_others_miss_nothing(lab, dashboard, connect, schema):
    frame = networks.generate(400, 100)
    lab.create(*PLAIN, "--top", 9000, "--tolerance", 0)
    client = connect()
    client.send(frame[:20])
    stalled = dashboard.events("p", sockopt=[(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)])
    reading = dashboard.events("p")
    until(lambda: metrics(dashboard)['subscribers{project="p"}'] == 1)
    for row in range(20, len(frame)):
        client.send(frame[row:row + 1])
        revision = client.settle().position.revision
        while (data := reading.recv())[:1] != b"E" or (
                schema.Event.FromString(data[1:]).position.revision < revision):
            pass
        if metrics(dashboard)["dashboard_pages"] == 1:
            return stalled.shutdown()
    pytest.fail("the stalled page's queue has no bound")
