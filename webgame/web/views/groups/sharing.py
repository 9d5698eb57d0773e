"""A group's invitation, and its members' private links."""

from flask import url_for

from webgame.groups import links
from webgame.groups.model import Group, Member
from webgame.web.sharing import Link
from webgame.web.urls import absolute
from webgame.web.views.groups.context import all_groups


def invitation(group: Group) -> Link:
    secret = links.invitation(all_groups().key, group)
    return Link(absolute(url_for(".join", secret=secret)), of_group=True)


def private_link(member: Member) -> Link:
    secret = links.private_link(all_groups().key, member)
    return Link(absolute(url_for(".enter", member_id=member.id, secret=secret)), of_group=True)
