"""What stands between a phone and the service: a certificate, and a real nginx."""

import contextlib
import datetime
import socket
import subprocess

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support import programs
from tests.support.waiting import until

_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    {temporary_paths}
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate {certificate};
        ssl_certificate_key {certificate};
        {locations}
    }}
}}
"""


@contextlib.contextmanager
def reserved_port():
    """For a server that must be told its port. Nobody else is given it, and a listener can still bind it."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def make_certificate(folder):
    """For `localhost`, with its key in the same file."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, folder / "localhost.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + private)
    return file


def proxy_to(upstream, *, at, more=""):
    """An nginx location that passes requests and websockets on."""
    return f"""location {at} {{
        proxy_pass {upstream};
        proxy_http_version 1.1;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection "upgrade";
        {more}
    }}"""


def nginx(folder, port, upstream, more=""):
    return nginx_with(folder, port, proxy_to(upstream, at="/tools/etabli/", more=more))


@contextlib.contextmanager
def nginx_with(folder, port, locations):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        _CONFIG.format(
            temporary_paths="".join(f"{kind}_temp_path .;" for kind in kinds),
            port=port,
            certificate=make_certificate(folder),
            locations=locations,
        )
    )
    command = [programs.find("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command, env={}) as process:
        try:
            until((folder / "nginx.pid").exists)
            yield
        finally:
            process.kill()
