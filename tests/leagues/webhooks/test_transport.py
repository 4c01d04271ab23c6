import ssl
import time

import pytest
import trustme

from engine.text.remarks import InputError
from leagues.webhooks import transport
from leagues.webhooks.addresses import check_url

NOT_PUBLIC = [
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
    *("192.0.0.100", "198.18.0.1", "224.0.0.1", "255.255.255.255"),
    *("::1", "::", "fe80::1", "fc00::1", "fec0::1", "ff0e::1", "2001:db8::1", "2001::1"),
    *("::ffff:127.0.0.1", "::ffff:100.64.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
]


def post(url="http://hooks.test/in"):
    try:
        return transport.post(url, {}, b"{}").status
    except transport.SendingError as error:
        return error.failure


def refusal_of(url):
    with pytest.raises(InputError) as caught:
        check_url(url)
    return caught.value.problems[0].code


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_an_address_that_is_not_public_is_refused_when_typed_and_when_resolved(network, address):
    assert refusal_of(f"http://[{address}]/" if ":" in address else f"http://{address}/") == "private_address"
    network.names["hooks.test"].append(address)
    assert post() == "private_address"
    assert network.dialled == []


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST.", "a.localhost", "2130706433", "0x7f.1", "127.1"])
def test_other_spellings_of_loopback_are_refused_with_no_look_up(network, host):
    assert refusal_of(f"https://{host}:8000/") == "private_address"
    assert network.looked_up == []


def test_a_url_that_parsers_could_read_two_ways_is_refused():
    urls = ["ftp://a.test/", "a.test", "http://", "http://me:pw@a.test/", "http://a.test\\@b.test/"]
    urls += ["http://a.test/a b", "http://a.test/\r\nX: y", "http://a.test:0/", "http://a.test:99999/"]
    urls += [
        "http://a..test/",
        "http://[::1",
        "http://[fe80::1%25eth0]/",
        "http://[1.2.3.4]/",
        "http://é.test/",
    ]
    assert {url: refusal_of(url) for url in urls} == dict.fromkeys(urls, "invalid_url")


def test_the_connection_goes_to_the_address_that_was_checked(network, receiver, monkeypatch):
    for variable in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
        monkeypatch.setenv(variable, "http://proxy.test:3128")
    assert post("http://hooks.test:8080/in?wait=1#part") == 204
    assert network.looked_up == ["hooks.test"]
    assert network.dialled == [(network.names["hooks.test"][0], 8080)]
    assert [(r.path, r.headers["Host"]) for r in receiver.requests] == [("/in?wait=1", "hooks.test:8080")]


def test_the_other_family_is_tried_when_one_has_no_route(network):
    network.names["hooks.test"][:0] = ["2606:2800::1", "2606:2800::2", "2606:2800::3"]
    assert post() == 204
    network.routed.clear()
    assert post() == "no_connection"
    assert post("http://other.test/") == "unknown_host"


def test_the_operator_can_allow_private_addresses(network, settings):
    network.names["127.0.0.1"], network.routed = ["127.0.0.1"], {"127.0.0.1"}
    assert post("http://127.0.0.1/") == "private_address"
    settings.PRIVATE_WEBHOOKS = True
    check_url("http://127.0.0.1/")
    assert post("http://127.0.0.1/") == 204


def test_a_redirect_is_not_followed(network, receiver):
    receiver.answer = 307
    assert post() == 307
    assert len(network.dialled) == len(receiver.requests) == 1


@pytest.fixture
def certificate(receiver, tmp_path):
    """The receiver speaks TLS as hooks.test. Returns its authority's file, and the names asked for."""
    authority, path, asked = trustme.CA(), tmp_path / "authority.pem", []
    authority.cert_pem.write_to_path(path)
    receiver.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("hooks.test").configure_cert(receiver.tls)
    receiver.tls.sni_callback = lambda _socket, name, _context: asked.append(name)
    return str(path), asked


def test_tls_asks_for_the_urls_name_and_checks_the_certificate(network, receiver, certificate, monkeypatch):
    path, asked = certificate
    network.names["other.test"] = network.names["hooks.test"]
    assert post("https://hooks.test/") == "tls_failed"
    monkeypatch.setenv("SSL_CERT_FILE", path)
    assert post("https://other.test/") == "tls_failed"
    assert post("https://hooks.test/") == 204
    assert asked == ["hooks.test", "other.test", "hooks.test"]
    assert [request.headers["Host"] for request in receiver.requests] == ["hooks.test"]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_receiver_that_drips_is_cut_off(request, receiver, monkeypatch, scheme):
    def drip(out):
        out.write(b"HTTP/1.1 200 OK\r\nX: ")
        for _ in range(1000):
            out.write(b"x")
            time.sleep(0.01)
        finished.append(True)

    if scheme == "https":
        monkeypatch.setenv("SSL_CERT_FILE", request.getfixturevalue("certificate")[0])
    finished, receiver.answer = [], drip
    monkeypatch.setattr(transport, "MOST_SECONDS", 0.3)
    assert post(f"{scheme}://hooks.test/") == "timed_out"
    assert not finished


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        (b"HTTP/1.1 200 OK\r\n" + (b"X: " + b"x" * 1000 + b"\r\n") * 40 + b"\r\n", "bad_answer"),
        (b"HTTP/1.1 100 Continue\r\n\r\n" * 2000 + b"HTTP/1.1 200 OK\r\n\r\n", "bad_answer"),
        (b"220 mail ready\r\n", "bad_answer"),
        (b"HTTP/1.1 200 OK\r\nContent-Length: 99999999999\r\n\r\n", 200),
    ],
    ids=["long headers", "endless preambles", "not HTTP", "a body that is never read"],
)
def test_little_of_an_answer_is_read(receiver, answer, outcome):
    receiver.answer = lambda out: out.write(answer)
    assert post() == outcome
