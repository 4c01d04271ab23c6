"""Pages and forms, with cookies, as a browser sends them."""

import re

import httpx

from tests.processes.harness.waiting import PATIENCE


class _Loopback(httpx.HTTPTransport):
    """Stands in for DNS: every name is this machine. TLS and the Host header still use the name."""

    def handle_request(self, request):
        local = httpx.Request(
            request.method,
            request.url.copy_with(host="127.0.0.1"),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.host},
        )
        return super().handle_request(local)


class Browser(httpx.Client):
    def __init__(self, address, *, verify=True):
        transport = _Loopback(verify=verify)
        super().__init__(
            base_url=address, transport=transport, follow_redirects=True, timeout=PATIENCE, trust_env=False
        )
        self.origin = address

    def submit(self, path, **fields):
        """Open a page and send its form, hidden fields included."""
        page = self.get(path).raise_for_status()
        hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text))
        return self.post(page.url, data=hidden | fields, headers={"Origin": self.origin})

    def check_page(self, path):
        """The page's text, once it and each static file that it names have loaded."""
        page = self.get(path).raise_for_status()
        files = re.findall(r'(?:href|src)="(/static/[^"]+)"', page.text)
        assert files, f"{path} names no static file."
        for file in files:
            assert self.get(file).raise_for_status().content
        return page.text
