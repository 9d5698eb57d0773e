from flask import Blueprint

blueprint = Blueprint("adventures", __name__)
