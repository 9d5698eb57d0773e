"""The pages, as one blueprint for each area of the site.

An area is one module, or a package whose `routes.py` lists all of its routes.
"""
