"""What the author of a withheld message is told. The translations are model-written."""

from arena.study.model import Study

_TEXTS = {
    "en": (
        "That message was not sent, because it sounds as if someone could be hurt. If you are not "
        "safe, or not feeling all right, please talk to your teacher or someone you trust today. "
        "In an emergency, call your local emergency number. Only the host can see what you wrote."
    ),
    "de": (
        "Diese Nachricht wurde nicht gesendet, weil sie klingt, als könnte jemand zu Schaden "
        "kommen. Wenn du nicht sicher bist oder es dir nicht gut geht, sprich bitte noch heute mit "
        "deiner Lehrkraft oder einer Person, der du vertraust. Wähle im Notfall die 112. Nur die "
        "Spielleitung kann sehen, was du geschrieben hast."
    ),
    "es": (
        "Ese mensaje no se ha enviado porque parece que alguien podría sufrir daño. Si no estás a "
        "salvo o no te sientes bien, habla hoy con tu docente o con alguien de confianza. En una "
        "emergencia, llama al número de emergencias de tu país. Solo quien dirige el juego puede "
        "ver lo que has escrito."
    ),
}


def help_text(study: Study) -> str:
    return study.help_text or _TEXTS[study.language]
