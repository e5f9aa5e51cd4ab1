"""The files that `@` and the Files pane leave out, since their names suggest that they hold secrets."""

import re

_SECRET_FOLDERS = (".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", "secrets", ".secrets", "gcloud")

_SECRET_NAME = re.compile(
    r"""
      \.env (?! .* \.(example|sample|template|dist) $ ) ([.\-_].*|rc)?
    | .* \.(env|pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|gpg|tfstate|tfvars)
    | id_(rsa|dsa|ecdsa|ed25519) .*
    | ([^/]*[.\-_])? (credentials?|secrets?) (\.(json|ya?ml|toml|ini|xml|txt|csv|cfg|conf|db|enc))*
    | (client_secret|service[\-_]?account) .* \.json
    | \.(netrc|npmrc|pypirc|pgpass|htpasswd|claude\.json|dev\.vars)
    | _netrc | (auth|tokens?)\.json
    """,
    re.VERBOSE | re.DOTALL,
)

_BACKUP_ENDING = re.compile(r"(\.(bak|backup|old|orig|save|\d+)|~)+$")


def is_secret(path: str) -> bool:
    *folders, name = path.lower().split("/")
    name = _BACKUP_ENDING.sub("", name)
    return _SECRET_NAME.fullmatch(name) is not None or any(each in _SECRET_FOLDERS for each in folders)
