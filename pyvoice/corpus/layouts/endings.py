"""Which files in a folder are taken for audio."""

_AUDIO_ENDINGS = tuple(
    f".{ending}"
    for endings in (
        "3g2 3gp aac ac3 aif aifc aiff amr ape au avi awb caf flac g722 gsm m4a m4b mka mkv mov",
        "mp2 mp3 mp4 oga ogg opus rf64 snd sph spx tta w64 wav wave weba webm wma wmv wv",
    )
    for ending in endings.split()
)


def is_audio(name: str) -> bool:
    return name.lower().endswith(_AUDIO_ENDINGS) and not name.startswith(".")
