"""hashcat runs its self-test, and then finds a made-up password from its hash."""

import hashlib
import hmac
import shutil
import zlib
from base64 import b64encode
from functools import partial

from platforms import UNPACKED, verdict

PASSWORD, SALT = b"weft42", b"loom"
WORDS = ["warp", "weft", "shuttle", "bobbin"]
ATTACKS = {
    "words": ["-a", "0", "words", "-r", "rules"],
    "mask": ["-a", "3", "we?l?l?d?d"],
    "both": ["-a", "6", "words", "?d?d"],
}


def digest(name):
    return hashlib.new(name, PASSWORD).hexdigest()


PBKDF2 = b":".join(
    [b"sha256", b"1000", b64encode(SALT), b64encode(hashlib.pbkdf2_hmac("sha256", PASSWORD, SALT, 1000))]
)
# For each kind: hashcat's mode number, the hash, the attack, and extra flags. -O selects the optimised kernels.
KINDS = {
    "md5": (0, digest("md5"), "mask", "-O"),
    "sha1": (100, digest("sha1"), "words"),
    "sha224": (1300, digest("sha224"), "both", "-O"),
    "sha256": (1400, digest("sha256"), "mask"),
    "sha512": (1700, digest("sha512"), "words", "-O"),
    "sha3": (17400, digest("sha3_256"), "mask", "-O"),
    "blake2b": (600, "$BLAKE2$" + digest("blake2b"), "both"),
    "crc32": (11500, f"{zlib.crc32(PASSWORD):08x}:00000000", "words", "-O"),
    "hmac_sha1": (150, f"{hmac.new(PASSWORD, SALT, 'sha1').hexdigest()}:{SALT.decode()}", "mask"),
    "pbkdf2": (10900, PBKDF2.decode(), "words"),
}


def portable_copy(folder):
    """A hashcat that is not in /usr/bin looks for its kernels and modules beside itself."""
    folder.mkdir()
    for entry in (UNPACKED / "usr/share/hashcat").iterdir():
        (folder / entry.name).symlink_to(entry)
    return shutil.copy(UNPACKED / "usr/bin/hashcat", folder)


def recover(name, session):
    mode, hashed, attack, *flags = KINDS[name]
    (session.folder / "hash").write_text(hashed + "\n")
    (session.folder / "words").write_text("\n".join(WORDS) + "\n")
    (session.folder / "rules").write_text(":\nc\n$4$2\n")
    found = session.folder / "found"
    hashcat = portable_copy(session.folder / "hashcat")
    succeeded, output = session.run(
        hashcat, "-m", mode, *flags, "--potfile-disable", "-o", found, "--outfile-format=2", "hash", *ATTACKS[attack]
    )
    return verdict(name, succeeded and "self-test failed" not in output and found.read_bytes() == PASSWORD + b"\n")


def parts():
    return {name: partial(recover, name) for name in KINDS}
