from flask import Blueprint

blueprint = Blueprint("lab", __name__)
