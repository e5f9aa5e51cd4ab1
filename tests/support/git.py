import subprocess

from tests.support.files import put


def git(instance, *arguments, cwd=None):
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *map(str, arguments)]
    return subprocess.check_output(command, cwd=cwd or instance.project, env=instance.env, text=True).strip()


def repository(instance, files):
    """Makes the project one, with these files committed."""
    for name, content in files.items():
        put(instance.project / name, content)
    for arguments in (("init", "-qb", "main"), ("add", "."), ("commit", "-qm", "Start")):
        git(instance, *arguments)
    return instance.project
