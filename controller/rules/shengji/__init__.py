"""The rules of Shengji (升级), which is also called 拖拉机 and 八十分."""
