from mojiscope.engine.inquiry import inquire
from mojiscope.engine.hints import Hints
from mojiscope.engine.source import BytesSource
def recover(data):
    return inquire(BytesSource(data), Hints()).readings[0].decode(data)
