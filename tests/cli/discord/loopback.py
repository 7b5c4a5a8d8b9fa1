"""As much of Discord as signing in needs, on loopback, for the real discord.py to connect to."""

import asyncio
from contextlib import contextmanager
from threading import Thread

import aiohttp
import discord
import yarl
from aiohttp import web

# Made up, in the shape of a real one.
TOKEN = ".".join(("MTIzNDU2Nzg5MDEyMzQ1Njc4", "madeup", "for_tests-only_" * 2))
USER = {"id": "11", "username": "Harbor Watch", "discriminator": "0", "avatar": None, "bot": True}
APPLICATION = {"id": "11", "name": "", "description": "", "icon": None, "verify_key": "", "owner": USER}
APPLICATION |= {"bot_public": True, "bot_require_code_grant": False}
HELLO, IDENTIFY, RESUME = 10, 2, 6
_REQUEST, _WS_CONNECT = aiohttp.ClientSession.request, aiohttp.ClientSession.ws_connect


class Discord:
    def __init__(self):
        self.token = TOKEN
        self.has_gateway = True
        self.sockets = []
        self.logins = 0
        self.loop = asyncio.new_event_loop()

    async def api(self, request):
        def answer(data, status=200):
            response = web.json_response(data, status=status)
            response.headers["Content-Type"] = "application/json"  # discord.py takes no charset.
            return response

        self.logins += request.path.endswith("users/@me")
        if request.headers["Authorization"] != f"Bot {self.token}":
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        if request.path.endswith("commands"):
            return answer([])
        return answer(USER if request.path.endswith("users/@me") else APPLICATION)

    async def gateway(self, request):
        if not self.has_gateway:
            return web.Response(status=503)
        await (socket := web.WebSocketResponse()).prepare(request)
        self.sockets.append(socket)
        try:
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 600_000}})
            async for message in socket:
                if event := {IDENTIFY: "READY", RESUME: "RESUMED"}.get(message.json()["op"]):
                    ready = {"user": USER, "guilds": [], "session_id": "s", "resume_gateway_url": self.origin}
                    await socket.send_json({"op": 0, "t": event, "s": 1, "d": ready})
        finally:
            self.sockets.remove(socket)
        return socket

    def hang_up(self, code):
        self.run(self.sockets[0].close(code=code))

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result(30)


@contextmanager
def on_loopback(monkeypatch):
    """The bot can reach it, and still nothing else."""
    mock, app = Discord(), web.Application()
    app.add_routes([web.get("/", mock.gateway), web.route("*", "/api/{rest:.*}", mock.api)])
    (thread := Thread(target=mock.loop.run_forever, daemon=True)).start()
    mock.run((runner := web.AppRunner(app, shutdown_timeout=1)).setup())
    mock.run(web.TCPSite(runner, "127.0.0.1", 0).start())
    mock.origin = f"http://127.0.0.1:{runner.addresses[0][1]}"

    def request(session, method, url, **options):
        assert str(url).startswith(f"{mock.origin}/")
        return _REQUEST(session, method, url, **options)

    def ws_connect(session, url, **options):
        assert str(url).startswith(f"{mock.origin}/")
        return _WS_CONNECT(session, url, **options)

    monkeypatch.setattr(aiohttp.ClientSession, "request", request)
    monkeypatch.setattr(aiohttp.ClientSession, "ws_connect", ws_connect)
    monkeypatch.setattr(discord.http.Route, "BASE", f"{mock.origin}/api")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"{mock.origin}/"))
    try:
        yield mock
    finally:
        mock.run(runner.cleanup())
        mock.loop.call_soon_threadsafe(mock.loop.stop)
        thread.join(30)
        mock.loop.close()
