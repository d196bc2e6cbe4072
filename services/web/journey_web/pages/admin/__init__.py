"""The pages that admins and super admins work in."""
