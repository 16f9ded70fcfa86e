from django.contrib.auth.hashers import Argon2PasswordHasher


class Argon2(Argon2PasswordHasher):
    """OWASP's costs. Django's take 100 MB and eight threads, too much for a class at once."""

    memory_cost = 19 * 1024
    time_cost = 2
    parallelism = 1
