"""Where a campaign is kept. Its name is any text, and never a path."""

import re
import unicodedata
from hashlib import sha256
from pathlib import Path

from dicehall.storage.database import data_folder


def campaign_folder(name: str) -> Path:
    """With no name, the data folder itself. Case and spacing make no other campaign."""
    name = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    if not name:
        return data_folder()
    # The hash tells campaigns apart. The words only help someone who looks into the folder.
    words = re.findall(r"[a-z0-9]+", name[:40])
    digest = sha256(name.encode(errors="backslashreplace")).hexdigest()[:12]
    return data_folder() / "campaigns" / "-".join((*words, digest))
