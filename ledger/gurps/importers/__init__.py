"""The files that a GURPS campaign can import."""

from ledger.gurps.importers import gcs
from ledger.importers import Format
from ledger.importers.notes import NOTES

FORMATS = (Format("GCS sheets", gcs.recognises, gcs.read), NOTES)
