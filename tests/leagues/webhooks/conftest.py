"""A made-up internet. Nothing is looked up, and the only real connection is to the test's receiver."""

import socket
from types import SimpleNamespace

import pytest

from tests.receiver import receiving

PUBLIC = "93.184.216.34"


@pytest.fixture
def receiver():
    with receiving() as server:
        yield server


@pytest.fixture(autouse=True)
def network(monkeypatch, receiver):
    """`names` is all that resolves. Addresses in `routed` lead to the receiver, and the rest nowhere."""
    network = SimpleNamespace(names={"hooks.test": [PUBLIC]}, routed={PUBLIC}, looked_up=[], dialled=[])
    real_connect = socket.socket.connect

    def getaddrinfo(host, port, *_args, **_kwargs):
        network.looked_up.append(host)
        if host not in network.names:
            raise socket.gaierror(socket.EAI_NONAME, "Unknown name")
        return [(0, socket.SOCK_STREAM, 0, "", (address, port)) for address in network.names[host]]

    def create_connection(address, timeout, *_args):
        network.dialled.append(address)
        if address[0] not in network.routed:
            raise ConnectionRefusedError
        connection = socket.socket()
        connection.settimeout(timeout)
        real_connect(connection, receiver.server_address)
        return connection

    def connect(_socket, address):
        pytest.fail(f"A connection to {address} went round the stub.")

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(socket, "create_connection", create_connection)
    monkeypatch.setattr(socket.socket, "connect", connect)
    monkeypatch.setattr(socket.socket, "connect_ex", connect)
    return network
