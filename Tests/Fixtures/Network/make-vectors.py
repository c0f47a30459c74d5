#!/usr/bin/env python3
"""Prints mtproto.json: streams that Telethon's codecs encode. They work on bytes alone, and nothing connects.

    pip install telethon && ./make-vectors.py > mtproto.json
"""
import json

import telethon
from telethon.network.connection import tcpabridged, tcpfull, tcpintermediate

CODECS = {
    "abridged": tcpabridged.AbridgedPacketCodec,
    "intermediate": tcpintermediate.IntermediatePacketCodec,
    "paddedIntermediate": tcpintermediate.RandomizedIntermediatePacketCodec,
    "full": tcpfull.FullPacketCodec,
}
# The abridged header grows between 504 and 508 bytes.
SIZES = [4, 0, 8, 12, 504, 508, 512, 1028, 4]

frames = [bytes((index * 7 + size) % 128 for index in range(size)) for size in SIZES]
streams = {}
for name, kind in CODECS.items():
    codec = kind(None)
    # Telethon uses the padded codec only under obfuscation, so it keeps that tag apart.
    tag = codec.tag or (codec.obfuscate_tag if name == "paddedIntermediate" else b"")
    streams[name] = (tag + b"".join(codec.encode_packet(frame) for frame in frames)).hex()
print(json.dumps({"telethon": telethon.__version__, "frames": [f.hex() for f in frames], "streams": streams}, indent=1))
