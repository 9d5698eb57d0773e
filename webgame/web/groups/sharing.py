"""A group's invitation, and its members' private links."""

from webgame.groups import links
from webgame.groups.model import Group, Member
from webgame.web.current import absolute
from webgame.web.groups.area import group_url, hall
from webgame.web.sharing import Link


def invitation(group: Group) -> Link:
    return Link(absolute(group_url(group.id, f"/join/{links.invitation(hall().key, group)}")))


def private_link(member: Member) -> Link:
    secret = links.private_link(hall().key, member)
    return Link(absolute(group_url(member.group_id, f"/key/{member.id}/{secret}")))
