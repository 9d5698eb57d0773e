"""A group's invitation, and its members' private links."""

from webgame.groups import links
from webgame.groups.model import Group, Member
from webgame.web.context import absolute
from webgame.web.sharing import Link
from webgame.web.views.groups.context import all_groups, group_url


def invitation(group: Group) -> Link:
    return Link(absolute(group_url(group.id, f"/join/{links.invitation(all_groups().key, group)}")))


def private_link(member: Member) -> Link:
    secret = links.private_link(all_groups().key, member)
    return Link(absolute(group_url(member.group_id, f"/key/{member.id}/{secret}")))
