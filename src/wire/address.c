#include "wire/address.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

int address_init(Address *address, const char *path)
{
    char standard[ADDRESS_MAX], cwd[PATH_MAX];
    size_t tmp_len = strlen(P_tmpdir) - (P_tmpdir[strlen(P_tmpdir) - 1] == '/');
    snprintf(standard, sizeof standard, "%.*s/lunette-%u", (int)tmp_len, P_tmpdir, (unsigned)getuid());
    const char *base = !path ? standard : path[0] == '/' ? NULL : getcwd(cwd, sizeof cwd);
    if (!base && path[0] != '/')
        return -errno;
    int len = snprintf(address->socket, ADDRESS_MAX, "%s%s%s", base ? base : "", base ? "/" : "",
                       path ? path : "default");
    if (len >= ADDRESS_MAX)
        return -ENAMETOOLONG;
    int parent_len = (int)(strrchr(address->socket, '/') - address->socket);
    memcpy(address->parent, address->socket, ADDRESS_MAX);
    address->parent[parent_len ? parent_len : 1] = '\0';
    snprintf(address->folder, sizeof address->folder, "%.*s.d", len, address->socket);
    snprintf(address->lock, sizeof address->lock, "%.*s.d/lock", len, address->socket);
    address->standard = !strcmp(address->parent, standard);
    return 0;
}

/* A private folder is ours alone. Any other may be shared, as /tmp is, if others cannot rename in it. */
static int check_folder(const char *path, bool private, bool create, Buf *why)
{
    struct stat info;
    if (create)
        mkdir(path, 0700);
    int made = errno;
    if ((private ? lstat(path, &info) : stat(path, &info)) < 0) {
        if (!create && errno == ENOENT)
            return 0;
        int error = create ? made : errno;
        buf_printf(why, "cannot use the socket folder %s: %s", path, strerror(error));
        return -error;
    }
    if (!S_ISDIR(info.st_mode))
        buf_printf(why, "the socket folder %s is not a directory", path);
    else if (info.st_uid != getuid() && (private || info.st_uid != 0))
        buf_printf(why, "the socket folder %s belongs to another user", path);
    else if (private ? info.st_mode & 077 : info.st_mode & 022 && !(info.st_mode & S_ISVTX))
        buf_printf(why, "the socket folder %s is open to other users (mode %03o); run chmod 700 on it", path,
                   info.st_mode & 0777U);
    else
        return 0;
    return -EACCES;
}

int address_check(const Address *address, bool create, Buf *why)
{
    int error = check_folder(address->parent, address->standard, create, why);
    struct stat info;
    if (!error && lstat(address->socket, &info) == 0 && !S_ISSOCK(info.st_mode)) {
        buf_printf(why, "%s exists and is not a socket", address->socket);
        return -ENOTSOCK;
    }
    return error ? error : check_folder(address->folder, true, create, why);
}

static int fail_closing(int fd)
{
    int error = errno;
    if (fd >= 0)
        close(fd);
    return -error;
}

static int open_socket(const Address *address, struct sockaddr_un *name)
{
    *name = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(name->sun_path, address->socket, ADDRESS_MAX);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (fd >= 0)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

int address_connect(const Address *address)
{
    struct sockaddr_un name;
    int fd = open_socket(address, &name);
    return fd < 0 || connect(fd, (struct sockaddr *)&name, sizeof name) < 0 ? fail_closing(fd) : fd;
}

int address_lock(const Address *address, bool create)
{
    int fd = open(address->lock, O_RDWR | O_CLOEXEC | (create ? O_CREAT : 0), 0600);
    return fd < 0 || flock(fd, LOCK_EX | LOCK_NB) < 0 ? fail_closing(fd) : fd;
}

int address_listen(const Address *address)
{
    struct sockaddr_un name;
    int fd = open_socket(address, &name);
    if (fd < 0)
        return -errno;
    unlink(address->socket);
    mode_t mask = umask(0177);
    int bound = bind(fd, (struct sockaddr *)&name, sizeof name);
    umask(mask);
    return bound < 0 || listen(fd, SOMAXCONN) < 0 ? fail_closing(fd) : fd;
}
