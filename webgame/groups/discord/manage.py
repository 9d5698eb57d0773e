"""What the game master can do with the group's webhook: see how it does, save it and remove it."""

from webgame.groups.discord.address import read_address
from webgame.groups.discord.encryption import encrypt
from webgame.groups.discord.model import CONNECTED, Webhook, webhooks_in
from webgame.groups.model import LogLine
from webgame.groups.transactions import MemberTransaction


def current(tx: MemberTransaction) -> Webhook | None:
    tx.require_master()
    return webhooks_in(tx.store).get(tx.group.id)


def connect(tx: MemberTransaction, pasted: str) -> None:
    """Posts to this address from now on, and tells the group. Saved twice, it counts once."""
    old = current(tx)
    encrypted = encrypt(tx.key, tx.group.id, read_address(pasted))
    if old and old.encrypted_address == encrypted and not old.stopped:
        return
    last_line = tx.store.next_number(LogLine, tx.group.id) - 1
    webhooks_in(tx.store).save(Webhook(tx.group.id, encrypted, last_line, tx.today.toordinal() - 1))
    tx.announce(
        f"connected “{tx.group.name}” to Discord, for its challenges, results and standings.",
        CONNECTED,
    )


def disconnect(tx: MemberTransaction) -> None:
    if current(tx):
        webhooks_in(tx.store).delete(tx.group.id)
        tx.announce("disconnected the group from Discord.")
