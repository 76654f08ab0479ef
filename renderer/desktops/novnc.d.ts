/** The part of noVNC's RFB class that the wall uses. The package ships no types. */
declare module '@novnc/novnc' {
  export default class RFB extends EventTarget {
    constructor(target: HTMLElement, url: string);
    viewOnly: boolean;
    scaleViewport: boolean;
    focusOnClick: boolean;
    background: string;
    compressionLevel: number;
    disconnect(): void;
  }
}
