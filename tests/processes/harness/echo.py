"""A Redis that repeats itself."""

import json
import threading
import uuid

_STOP = "the echo ends"


class Echo:
    """While open, every message pushed to `queue` is pushed once more."""

    def __init__(self, server, queue):
        self.copies, self._acknowledged = [], set()
        self._client, self._queue = server.connect(), queue
        self._thread = threading.Thread(target=self._repeat, daemon=True)

    def __enter__(self):
        self._monitor = self._client.monitor().__enter__()
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._client.echo(_STOP)
        self._thread.join()
        self._monitor.__exit__(*error)
        self._client.close()

    def all_were_taken(self):
        return {copy["properties"]["delivery_tag"] for copy in self.copies} <= self._acknowledged

    def _repeat(self):
        for seen in self._monitor.listen():
            match seen["command"].split(" ", 2):
                case ["LPUSH", self._queue, text] if (message := json.loads(text)) not in self.copies:
                    message["properties"]["delivery_tag"] = str(uuid.uuid4())
                    self.copies.append(message)
                    self._client.lpush(self._queue, json.dumps(message))
                case ["HDEL", "unacked", tag]:
                    self._acknowledged.add(tag)
                case _ if _STOP in seen["command"]:
                    return
