"""The players' phones at one table: each seat's private hand and hints, and keeping score.

`connections` starts the server and seats the phones, and `responder` answers their requests.
"""
