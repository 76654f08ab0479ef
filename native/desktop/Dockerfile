# One recipe for every base: package names are common to Ubuntu 24.04 and Debian 12.
ARG BASE=ubuntu:24.04

FROM ${BASE} AS applications
ENV DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      tigervnc-standalone-server xkb-data x11-xkb-utils openbox dbus at-spi2-core \
      libxtst6 libxdamage1 zlib1g libseccomp2 libcjson1 libnettle8 \
      thunar mousepad libreoffice-calc libreoffice-gtk3 \
      libglib2.0-bin gsettings-desktop-schemas shared-mime-info adwaita-icon-theme librsvg2-common \
      fonts-dejavu-core fonts-liberation fonts-wqy-microhei \
 && rm -rf /var/lib/apt/lists/* /usr/share/doc /usr/share/man

FROM ${BASE} AS probe
ENV DEBIAN_FRONTEND=noninteractive
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      gcc libc6-dev pkgconf libx11-dev libxtst-dev libxdamage-dev libdbus-1-dev \
      zlib1g-dev libseccomp-dev libcjson-dev nettle-dev
COPY probe /probe
COPY clock /clock
RUN gcc -std=gnu17 -D_GNU_SOURCE -O3 -s -Wall -Wextra -o /proofdesk-probe /probe/*.c \
      $(pkgconf --cflags --libs x11 xtst xdamage dbus-1 libcjson nettle zlib libseccomp) \
 && gcc -std=gnu17 -D_GNU_SOURCE -O2 -s -Wall -Wextra -shared -fPIC -o /proofdesk-clock.so /clock/clock.c

FROM applications
# The agent and the screen server are different users, so that the agent cannot signal the server.
# LibreOffice needs a real user entry, and restarts itself once unless it finds a profile.
# A layer rounds its folders' times, which voids a font cache made in it: every session would scan the fonts.
RUN fc-cache --force --system-only \
 && (userdel ubuntu 2>/dev/null || true) \
 && useradd --uid 1000 --home-dir /home/user --no-create-home --shell /bin/bash user \
 && useradd --uid 1001 --home-dir /nonexistent --no-create-home --shell /usr/sbin/nologin screen \
 && dbus-uuidgen > /etc/machine-id \
 && mkdir -p /etc/proofdesk/home/Documents \
 && HOME=/etc/proofdesk/home soffice --headless --terminate_after_init \
 && rm -rf /etc/proofdesk/home/.cache /tmp/* /tmp/.[!.]* \
 && find /etc/proofdesk/home/.config/libreoffice/4/user -mindepth 1 -maxdepth 1 ! -name extensions -exec rm -r {} +
COPY root /
RUN chmod -R a+rX,go-w /etc/proofdesk /usr/local/bin /usr/share/glib-2.0/schemas \
 && chmod a+x /usr/local/bin/* \
 && chmod 1777 /home \
 && glib-compile-schemas /usr/share/glib-2.0/schemas
COPY --from=probe /proofdesk-probe /usr/local/bin/proofdesk-probe
COPY --from=probe /proofdesk-clock.so /usr/local/lib/proofdesk-clock.so

# One bus serves as both the session bus and the accessibility bus.
ENV HOME=/home/user USER=user LANG=C.UTF-8 DISPLAY=:0 XDG_RUNTIME_DIR=/tmp/runtime \
    DBUS_SESSION_BUS_ADDRESS=unix:path=/tmp/runtime/bus AT_SPI_BUS_ADDRESS=unix:path=/tmp/runtime/bus \
    GSETTINGS_BACKEND=keyfile GIO_USE_VFS=local GIO_USE_VOLUME_MONITOR=unix GTK_OVERLAY_SCROLLING=0 \
    GDK_GL=disable GTK_IM_MODULE=gtk-im-context-simple SAL_USE_VCLPLUGIN=gtk3 SAL_DISABLE_OPENCL=1 \
    LD_PRELOAD=/usr/local/lib/proofdesk-clock.so
USER 1000:1000
ENTRYPOINT ["/usr/local/bin/proofdesk-probe"]
