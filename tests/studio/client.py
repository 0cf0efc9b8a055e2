"""Talks to a studio that the test itself started, as its page does."""

import json
from http.client import HTTPConnection
from typing import NamedTuple


class Answer(NamedTuple):
    status: int
    content: bytes
    headers: dict

    @property
    def message(self):
        return json.loads(self.content)["message"]


class Client:
    def __init__(self, studio):
        self.port, self.token = studio.server_port, studio.token

    def send(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        usual = {"Origin": f"http://127.0.0.1:{self.port}"}
        try:
            sent = {name: value for name, value in (usual | headers).items() if value is not None}
            connection.request(method, path, body, sent)
            response = connection.getresponse()
            return Answer(response.status, response.read(), dict(response.getheaders()))
        finally:
            connection.close()

    def get(self, name, **headers):
        return self.send("GET", f"/{self.token}/{name}", **headers)

    def post(self, request, /, **given):
        return self.send("POST", f"/{self.token}/{request}", json.dumps(given))

    def ask(self, request, /, **given):
        answer = self.post(request, **given)
        assert answer.status == 200, answer.content
        return json.loads(answer.content)

    def revision(self):
        return self.ask("state")["revision"]

    def edit(self, key, value):
        return self.ask("edit", revision=self.revision(), changes=[[key, value]])

    def finish(self, request):
        self.ask(request)
        while self.ask("job"):
            pass
