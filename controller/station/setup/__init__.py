"""Setting a table up from its own screen: buttons, readers, tags and cameras."""
