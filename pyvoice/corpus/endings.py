"""Which files in a folder are taken for audio."""

_AUDIO_ENDINGS = tuple(
    f".{ending}"
    for endings in (
        "3g2 3ga 3gp aac ac3 aif aifc aiff al alaw amr ape asf au avi awb caf dts eac3 f4v flac",
        "flv g722 gsm m2t m2ts m4a m4b m4r m4v mka mkv mov mp2 mp3 mp4 mpc mpeg mpg mpga mts mxf",
        "oga ogg ogv opus ra rf64 rm snd sph spx ts tta ul ulaw vob voc w64 wav wave weba webm wma",
        "wmv wv",
    )
    for ending in endings.split()
)


def is_audio(name: str) -> bool:
    return name.lower().endswith(_AUDIO_ENDINGS) and not name.startswith(".")
