"""A multi-task sequence classifier. `settings` imports without torch; `network` and `training` need it."""
