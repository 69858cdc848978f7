"""Menus: `rows` are the parts, `menu` steers through a page of them, `drawing` shows it, `pages` are the content."""
