"""An OpenID Connect provider on loopback."""

import base64
import hashlib
import json
import secrets
import time
from urllib.parse import parse_qsl, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

from tests.harness.loopback import LoopbackServer, QuietHandler

CLIENT, SECRET, REDIRECT = "journey", "a-sample-secret", "https://journey.example/signed-in"


class Issuer(LoopbackServer):
    def __init__(self):
        super().__init__(_Handler)
        self.key = RSAKey.generate_key(2048, {"kid": "1"})
        self.grants = {}

    @property
    def settings(self):
        client = {"client_id": CLIENT, "client_secret": SECRET, "redirect_uris": [REDIRECT]}
        return {"issuer": self.url, **client}

    def authorize(self, url, key=None, **claims):
        """What the browser would bring back once the person has signed in."""
        asked, code = dict(parse_qsl(urlsplit(url).query)), secrets.token_hex(8)
        usual = {"iss": self.url, "aud": asked["client_id"], "nonce": asked["nonce"]}
        usual |= {"exp": int(time.time()) + 300, "email_verified": True}
        token = jwt.encode({"alg": "RS256", "kid": "1"}, usual | claims, key or self.key)
        self.grants[code] = asked["code_challenge"], token
        return {"code": code, "state": asked["state"]}


class _Handler(QuietHandler):
    def do_GET(self):
        url = self.server.url
        if self.path == "/keys":
            self._reply(200, KeySet([self.server.key]).as_dict(private=False))
            return
        places = {"authorization_endpoint": "authorize", "token_endpoint": "token"}
        places["jwks_uri"] = "keys"
        self._reply(200, {"issuer": url} | {name: f"{url}/{at}" for name, at in places.items()})

    def do_POST(self):
        form = dict(parse_qsl(self.body().decode()))
        challenge, token = self.server.grants.pop(form["code"], (None, None))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        client = base64.b64encode(f"{CLIENT}:{SECRET}".encode()).decode()
        if self.headers["authorization"] != f"Basic {client}":
            self._reply(401, {"error": "invalid_client"})
        elif challenge != proof.decode().rstrip("=") or form["redirect_uri"] != REDIRECT:
            self._reply(400, {"error": "invalid_grant"})
        else:
            self._reply(200, {"id_token": token})

    def _reply(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
