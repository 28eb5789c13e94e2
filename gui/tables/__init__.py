"""Result tables: model, sorting and filtering, view."""
