"""The files that a GURPS campaign can import."""

from ledger.gurps.importers import gcs
from ledger.importers import Format

FORMATS = (Format("GCS sheets", gcs.recognises, gcs.read),)
