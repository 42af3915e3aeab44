"""Pages over HTTP: their headers, whose requests are taken, and life behind a proxy."""

import gzip
import http.client
import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
from contextlib import closing, suppress
from types import SimpleNamespace

import aiohttp
import pytest

from dicehall.web import links
from dicehall.web.links import Link, TableError, read_link
from tests.waiting import wait_until
from tests.web.hosts import guests, hosted


def get(port, path="/", context=None, **headers):
    """Whatever the headers say, it connects to loopback."""
    kind = http.client.HTTPSConnection if context else http.client.HTTPConnection
    with closing(kind("127.0.0.1", port, **{"context": context} if context else {})) as connection:
        connection.request(
            "GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()}
        )
        response = connection.getresponse()
        return SimpleNamespace(
            status=response.status, headers=response.headers, body=response.read()
        )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_every_answer_confines_the_page(table):
    for path, status in (("/", 200), ("/scenery/scenery.json", 200), ("/none.js", 404)):
        answer = get(table.port, path)
        policy = answer.headers["Content-Security-Policy"]
        assert answer.status == status and answer.headers["Referrer-Policy"] == "no-referrer"
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert table.link.secret.encode() not in answer.body


def test_files_are_compressed_and_not_sent_twice(table):
    plain, packed = get(table.port), get(table.port, Accept_Encoding="gzip")
    assert plain.headers["Content-Type"] == "text/html; charset=utf-8"
    assert gzip.decompress(packed.body) == plain.body
    assert get(table.port, If_None_Match=plain.headers["ETag"]).status == 304


@pytest.mark.parametrize("path", ["/../site.py", "/..%2fsite.py", "/scenery/..%2f..%2fsite.py"])
def test_only_the_pages_own_files_are_served(table, path):
    assert get(table.port, path).status == 404


def test_host_and_origin_are_checked():
    with hosted(public_url="https://dice.example/t/") as table:
        assert str(table.link).startswith("https://dice.example/t/#key=")
        own = f"127.0.0.1:{table.port}"
        for headers in (
            {"Host": f"localhost:{table.port}", "Origin": f"http://localhost:{table.port}"},
            {"Host": "dice.example", "Origin": "https://dice.example"},
            {"Host": own, "Origin": "https://dice.example"},
        ):
            assert [get(table.port, path, **headers).status for path in ("/", "/t/")] == [200, 200]
        for name, value in (
            *(("Host", each) for each in ("other.example", "dice.example.other.example", "[", "")),
            *(("Origin", each) for each in ("https://other.example", "null", "http://127.0.0.1:1")),
        ):
            refused = get(table.port, **{name: value})
            assert refused.status == 403 and f"The {name} of".encode() in refused.body
        assert get(table.port, "/t").headers["Location"] == "/t/"


async def test_another_site_cannot_open_the_socket(table, connect):
    with pytest.raises(aiohttp.WSServerHandshakeError) as refused:
        await connect(table.link, headers={"Origin": "https://other.example"})
    assert refused.value.status == 403


def test_lan_names_a_home_networks_address_and_otherwise_only_loopback_listens(monkeypatch):
    found = ["127.0.0.1", "172.17.0.1", "169.254.3.3", "10.8.0.6", "192.168.1.20", ("::1", 0, 0)]
    adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in found]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert links.lan_addresses() == ["192.168.1.20", "10.8.0.6", "172.17.0.1"]
    # It is never really opened to the network here.
    asked, listen = [], aiohttp.web.TCPSite
    monkeypatch.setattr(
        "aiohttp.web.TCPSite",
        lambda runner, host, port, **rest: asked.append(host) or listen(runner, "127.0.0.1", port),
    )
    with hosted(lan=True) as table:
        assert table.link.address == f"http://192.168.1.20:{table.port}/"
        assert "10.8.0.6" in table.advice[1]
    with hosted() as table:
        assert "--lan" in table.advice[0] and "--public-url" in table.advice[0]
    assert asked == ["0.0.0.0", "127.0.0.1"]


@pytest.mark.parametrize(
    "text", ["https://A.example/t#key=abc", " <https://a.example/t/?x=1#tv&key=abc>\n"]
)
def test_a_link_as_it_is_pasted(text):
    assert read_link(text) == Link("https://a.example/t/", "abc")


@pytest.mark.parametrize(
    "text", ["https://a.example/", "a.example#key=abc", "http://[#key=abc", "http://a:b#key=abc"]
)
def test_a_broken_link_is_refused_without_its_secret(text):
    with pytest.raises(TableError) as refused:
        read_link(text)
    assert "abc" not in str(refused.value)


def test_the_blocks_of_the_qr_code_are_its_modules():
    import segno

    link = Link("http://192.168.1.20:3423/", "f" * 40)
    lines = links.qr_blocks(link)
    dark = [[char not in lit for char in line] for line in lines for lit in ("█▀", "█▄")]
    expected = [list(map(bool, row)) for row in segno.make_qr(str(link), "L").matrix_iter(border=2)]
    assert dark[:-1] == expected and len(lines) <= 19


NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    access_log access.log;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
    scgi_temp_path .;
    server {{
        listen 127.0.0.1:{outer} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location /dice/ {{
            proxy_pass http://127.0.0.1:{inner}{strip};
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection "upgrade";
        }}
    }}
}}
"""


@pytest.mark.skipif(
    not (shutil.which("nginx") and shutil.which("openssl")), reason="needs nginx and openssl"
)
@pytest.mark.parametrize("strip", ["/", ""], ids=["path taken off", "path passed on"])
async def test_behind_nginx_with_tls_and_under_a_path(tmp_path, strip):
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    making += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(making.split(), cwd=tmp_path, check=True, capture_output=True)
    trust, outer = ssl.create_default_context(cafile=tmp_path / "cert.pem"), free_port()

    def is_up():
        with suppress(ConnectionRefusedError):
            return get(outer, "/dice/", trust).status == 200

    with hosted(public_url=f"https://127.0.0.1:{outer}/dice/") as table:
        settings = tmp_path / "nginx.conf"
        settings.write_text(NGINX.format(outer=outer, inner=table.port, strip=strip), "utf-8")
        with subprocess.Popen(["nginx", "-p", tmp_path, "-c", settings, "-e", "stderr"]) as nginx:
            try:
                wait_until(lambda: nginx.poll() is not None or is_up())
                assert get(outer, "/dice/scenery/scenery.json", trust).status == 200
                async with guests(ssl=trust) as connect:
                    origin = {"Origin": f"https://127.0.0.1:{outer}"}
                    page = await connect(table.link, "Mira", headers=origin)
                    command = [sys.executable, "-m", "dicehall", "--table", str(table.link)]
                    command += ["--name", "Bob", "--json", "d100"]
                    trusting = os.environ | {"SSL_CERT_FILE": str(tmp_path / "cert.pem")}
                    rolled = subprocess.run(command, env=trusting, capture_output=True, check=True)
                    entry = await page.next("entry", player="Bob")
                    assert entry["result"]["headline"] == str(json.loads(rolled.stdout)["total"])
                    assert (await page.next("throw"))["throw"]
                    if strip:
                        doubting = subprocess.run(command, capture_output=True, encoding="utf-8")
                        assert "its certificate is not trusted" in doubting.stderr
            finally:
                nginx.terminate()
        requests = (tmp_path / "access.log").read_text("utf-8")
        assert "/dice/socket" in requests and table.link.secret[8:] not in requests
