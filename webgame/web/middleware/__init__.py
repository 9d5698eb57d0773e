"""What happens around every view: sessions, guards, limits, proxies and error pages."""
