from flask import Blueprint

blueprint = Blueprint("daily", __name__)
