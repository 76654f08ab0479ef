python3 -m venv /opt/cua
install="/opt/cua/bin/pip install --no-cache-dir"
# cua asks for Python 3.12, a browser driver and more. Its keyboard and screenshots need only the list below.
$install --no-deps --ignore-requires-python cua-computer-server==0.3.46 cua-core==0.3.2 cua-auto==0.1.2 pynput==1.8.2
# It gives FastAPI an argument that newer releases refuse.
$install aiohttp==3.14.5 fastapi==0.115.14 httpx==0.29.0 pillow==13.0.0 posthog==8.20.1 pyperclip==1.11.0 \
  python-xlib==0.33 uvicorn==0.58.0 websockets==17.4
