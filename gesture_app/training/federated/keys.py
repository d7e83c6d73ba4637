"""Who may take part. Beyond loopback, both ends prove themselves with TLS certificates."""

import datetime
import ipaddress
import re
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from gesture_app.core.errors import UserError
from gesture_app.core.storage import drafted, write_atomically
from gesture_app.core.tables import read_text

SERVER_NAME = "gesture-app-server"
"""What members expect the server's certificate to say, so that its address is free to change."""

GRPC_OPTIONS = [
    ("grpc.max_send_message_length", 100_000_000),
    ("grpc.max_receive_message_length", 100_000_000),
    ("grpc.keepalive_time_ms", 20_000),  # a site that loses power sends no goodbye
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    ("grpc.so_reuseport", 0),
    ("grpc.enable_http_proxy", 0),
]
_VALID_DAYS = 2 * 365
_PEM = re.compile(r"-----BEGIN [A-Z ]+-----.+?-----END [A-Z ]+-----", re.DOTALL)


class Key(NamedTuple):
    private: bytes
    certificate: bytes
    authority: bytes


def make_keys(folder: Path, members: int) -> list[Path]:
    """One file for the server and one for each member. The authority's own key is thrown away."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UserError(f"{folder} is not an empty folder. Choose a new one.")
    signer = ec.generate_private_key(ec.SECP256R1())
    issuer, now = (
        _name(f"gesture-app group {uuid.uuid4().hex[:8]}"),
        datetime.datetime.now(datetime.UTC),
    )

    def certify(
        name: x509.Name, key: ec.EllipticCurvePrivateKey, facts: Sequence[x509.ExtensionType]
    ) -> bytes:
        start, end = (now + datetime.timedelta(days) for days in (-1, _VALID_DAYS))
        builder = x509.CertificateBuilder(
            issuer, name, key.public_key(), x509.random_serial_number(), start, end
        )
        for fact in facts:
            builder = builder.add_extension(fact, critical=isinstance(fact, x509.BasicConstraints))
        return builder.sign(signer, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    authority = certify(issuer, signer, [x509.BasicConstraints(True, 0)])
    names = ["server", *(f"member-{number}" for number in range(1, members + 1))]
    with drafted(folder.resolve(), private=True) as draft:
        for name in names:
            key, serves = ec.generate_private_key(ec.SECP256R1()), name == "server"
            use = ExtendedKeyUsageOID.SERVER_AUTH if serves else ExtendedKeyUsageOID.CLIENT_AUTH
            known_as = x509.SubjectAlternativeName([x509.DNSName(SERVER_NAME if serves else name)])
            facts = [x509.BasicConstraints(False, None), x509.ExtendedKeyUsage([use]), known_as]
            secret = key.private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.PKCS8,
                serialization.NoEncryption(),
            )
            content = secret + certify(_name(name), key, facts) + authority
            write_atomically(draft / f"{name}.pem", content, private=True)
    return [folder / f"{name}.pem" for name in names]


def _name(text: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, text)])


def key_for(address: str, file: Path | None) -> Key | None:
    """None, for no TLS, is allowed on loopback alone."""
    host, _, port = address.rpartition(":")
    if not (re.fullmatch(r"[\w.-]+|\[[\w:.]+\]", host) and port.isdigit() and int(port) < 2**16):
        raise UserError(f"“{address}” is not an address. Write it as HOST:PORT.")
    if file:
        parts = [f"{part}\n".encode() for part in _PEM.findall(read_text(file))]
        if len(parts) != len(Key._fields):
            raise UserError(f"{file} is not a key file. Make one with `gesture-app federate keys`.")
        return Key(*parts)
    try:
        is_local = host == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        is_local = False
    if not is_local:
        raise UserError(
            f"{host} is beyond this computer, so both ends must prove who they are. Run "
            "`gesture-app federate keys`, hand out the files, and give yours with --key."
        )
    return None
